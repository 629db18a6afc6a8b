"""What makes the vectors of format 2. Tests read the files, and never run this."""


def difference(old, new):
    """The JSON Merge Patch from one state to the next."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    changed = {key: difference(old.get(key), new[key]) for key in new if old.get(key) != new[key]}
    return changed | {key: None for key in old if key not in new}


def written(raw):
    try:
        return {"body": raw[:-64].decode(), "signature": raw[-64:].hex()}
    except UnicodeDecodeError:
        return {"body_hex": raw[:-64].hex(), "signature": raw[-64:].hex()}
