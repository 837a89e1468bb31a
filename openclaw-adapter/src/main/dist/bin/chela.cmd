@echo off
rem Starts Chela's JVM on Windows, with the options that the script "chela" explains.
rem There are no blocks in parentheses, which a path such as "Program Files (x86)" would end early.
setlocal EnableExtensions DisableDelayedExpansion

for %%d in ("%~dp0..") do set "chela_home=%%~fd"

if defined JAVA_HOME goto java_home
rem Only the PATH is searched: a bare "java" would run one in the current folder first.
set "chela_java="
for %%j in (java.exe) do set "chela_java=%%~$PATH:j"
if defined chela_java goto options
>&2 echo chela: java is not on the PATH. Install a JDK, 17 or later, or set JAVA_HOME.
exit /b 2

:java_home
set "chela_java=%JAVA_HOME:"=%\bin\java.exe"
if exist "%chela_java%" goto options
>&2 echo chela: JAVA_HOME is "%JAVA_HOME:"=%", which has no bin\java.exe. Point it at a JDK, 17 or later.
exit /b 2

:options
set "chela_options=-Xlog:disable -Xlog:all=warning,cds*=off:stderr -XX:+DisplayVMOutputToStderr"
set "chela_options=%chela_options% -Dsun.stderr.encoding=UTF-8 -Dstderr.encoding=UTF-8 -Xms16m"
set "chela_options=%chela_options% -Dslf4j.internal.verbosity=ERROR"

"%chela_java%" %chela_options% "-Dchela.jvmOptions=%chela_options%" "-Dchela.launcher=%~f0" "-Dchela.model=%chela_home%\model" -jar "%chela_home%\chela.jar" %*
exit /b %ERRORLEVEL%
