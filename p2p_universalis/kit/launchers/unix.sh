#!/bin/sh
# Opens Universalis with the Python that lies beside this file.
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
here=$(CDPATH='' cd -- "$here" && pwd) || exit 1

if [ "$(uname -s)" = Darwin ]; then
    # You have let this file open. Without this, macOS would ask again for each library.
    xattr -dr com.apple.quarantine "$here/program" 2>/dev/null
elif [ $# = 0 ] && [ ! -t 0 ] && [ ! -t 1 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    # A file manager has started us with no terminal.
    for terminal in xdg-terminal-exec "x-terminal-emulator -e" "gnome-terminal --" "ptyxis --" \
        "kgx --" "konsole -e" "xfce4-terminal -x" "mate-terminal -x" "xterm -e"; do
        command -v "${terminal%% *}" >/dev/null && exec $terminal sh "$here/${0##*/}"
    done
fi

for python in "$here/program/$(uname -m)"/bin/python3*; do
    [ -f "$python" ] && exec "$python" -I -m p2p_universalis "$@"
done
echo "There is no program for this computer ($(uname -sm)) beside this file." >&2
echo "Unpack the whole download, or take the one for your system." >&2
echo "Рядом с этим файлом нет программы для этого компьютера ($(uname -sm))." >&2
echo "Распакуйте архив целиком или скачайте архив для своей системы." >&2
exit 1
