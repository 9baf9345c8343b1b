# shellcheck shell=sh disable=SC2154,SC2086 # The launcher sets the variables, and options are lists of words.
# Sourced by the launchers, which set these and then call start_jvm with the user's arguments:
#   runtime     the JDK
#   cache       the folder for the JDK's ahead-of-time cache
#   jars        the folder of the jars, and perhaps own_jar beside it
#   options     the JVM's options
#   collector   more options, for a user who has chosen no garbage collector
#   main, rehearsal   the classes that run the command, and that warm it up for the cache
#   on_jvm CLASS ARGUMENT...   a function that runs "$java" "$@" with the jars; it must exec
set -f
java=$runtime/bin/java
user_options="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}"

# The JVM writes its own messages to standard output, among the results, unless it is told otherwise.
# Its note that a start-up cache does not suit other options is of no use to anyone, since it then starts without one.
options="-XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning,aot*=off,cds*=off:stderr -XX:MaxRAMPercentage=50 $options"

# Java takes the encoding of file names from the locale, and has only ASCII where that is unset or not installed.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX | *[Uu][Tt][Ff]*) export LC_ALL=C.UTF-8 ;;
esac

# The ahead-of-time cache halves the start. Its name has one checksum for this installation, and one for its present files.
installation=$(echo "$jars $runtime" | cksum)
installation=$cache/start-${installation%% *}
files=$({ LC_ALL=C TZ=UTC ls -lLn "$jars" "$runtime/lib/modules" && set +f && cat ${own_jar:+"$own_jar"} "$jars"/fieldforge*.jar; } 2>/dev/null | cksum)
start=$installation-${files%% *}.aot

# Rehearses the usual commands on the CPU. The cache appears whole or not at all. The lock lets one process make it,
# and one that failed or was killed holds the others off for ten minutes. It holds no machine code, as another
# processor may share the folder.
make_start_cache() {
    unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
    umask 077
    mkdir -p "$cache"
    find "$installation.lock" -prune -mmin +10 -exec rm -rf {} +
    mkdir "$installation.lock" || return
    options="$options $collector"
    # A cache that only the user's options rule out is still good.
    if ! (aot=-XX:AOTCache=$start options="$options -XX:AOTMode=on -XX:+VerifySharedSpaces --dry-run" on_jvm "$main"); then
        (aot=-XX:AOTCacheOutput=$installation.lock/new options="$options -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching" \
            on_jvm "$rehearsal" "$installation.lock") || return
        find "$cache/" -maxdepth 1 -name "${installation##*/}-*.aot" -exec rm -f {} +
        mv "$installation.lock/new" "$start"
    fi
    rm -rf "$installation.lock"
}

start_jvm() {
    # The JVM calls the launcher back for this, since a process that Java starts inherits no descriptor, and so holds no lock.
    if [ "${FIELDFORGE_LAUNCHER:-}" = make-start-cache ]; then
        make_start_cache &
        exit 0
    fi
    if [ ! -x "$java" ]; then
        echo "fieldforge: there is no $java; set JAVA_HOME to a JDK 25" >&2
        exit 3
    fi
    case $user_options in
        *-XX:+Use*GC\ *) ;;
        *) options="$options $collector" ;;
    esac
    # The JVM refuses to start with this cache beside options for another, or with a young generation that fills the heap.
    aot=
    export FIELDFORGE_LAUNCHER=
    case $user_options in
        *-Xshare* | *SharedArchive* | *ArchiveClasses* | *AOT* | *-Xmn* | *NewSize* | *-Xmx[0-9][mM]* | *-Xmx[12][0-9][mM]*) ;;
        *)
            FIELDFORGE_LAUNCHER=$launcher
            [ -r "$start" ] && aot=-XX:AOTCache=$start options="$options -XX:+VerifySharedSpaces"
            ;;
    esac
    options="$options ${aot:+-Dfieldforge.startCache=true} -Dfieldforge.launcher=$$ ${JAVA_OPTS:-}"
    supervise "$@"
}

# A JVM that cannot start ends in 1, which to our callers means a failed proof. So the command says that by 101, and
# this process stays to translate. Only a child in the background lets it pass signals on, and such a child gets
# standard input only by way of a spare descriptor.
supervise() {
    for spare in 9 8 7 6 5 4 3; do
        { true <&"$spare"; } 2>/dev/null || break
    done
    { true 3<&0; } 2>/dev/null || exec </dev/null
    eval "exec $spare<&0; on_jvm \"\$main\" \"\$@\" <&$spare $spare<&- &"
    child=$!
    signalled=
    trap 'signalled=129; kill "$child"' HUP
    trap 'signalled=130; kill "$child"' INT
    trap 'signalled=143; kill "$child"' TERM
    wait "$child"
    status=$?
    while [ -n "$signalled" ] && kill -0 "$child" 2>/dev/null; do
        wait "$child"
    done
    case ${signalled:-$status} in
        101) exit 1 ;;
        1) exit 3 ;;
        *) exit "${signalled:-$status}" ;;
    esac
}
