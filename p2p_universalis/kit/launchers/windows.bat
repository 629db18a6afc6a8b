@echo off
rem Opens Universalis with the Python that lies beside this file.
title Universalis
if not exist "%~dp0program\x86_64\python.exe" goto packed
"%~dp0program\x86_64\python.exe" -I -m p2p_universalis %*
set status=%errorlevel%
rem After a double click, the window would close on the message.
if not %status%==0 if "%~1"=="" pause
exit /b %status%

:packed
chcp 65001 >nul
echo Unpack the download first: right-click it and choose "Extract All". Then open this file there.
echo Сначала распакуйте архив: щёлкните его правой кнопкой и выберите «Извлечь все».
echo Затем откройте этот файл в новой папке.
pause
exit /b 1
