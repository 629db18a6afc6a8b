"""Other systems and other Pythons. These need the internet, root and Wine, so they run on request.

python3 run.py test tests/systems
"""
