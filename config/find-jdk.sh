# Sourced by ./build and ./fieldforge: points JAVA_HOME at a JDK 25, or exits saying how to get one.

is_jdk_25() {
    [ -x "$1/bin/javac" ] && grep -qs '^JAVA_VERSION="25[."]' "$1/release"
}

find_jdk_25() {
    local on_path="" home
    if command -v javac >/dev/null; then
        on_path=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
    fi
    for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
        if is_jdk_25 "$home"; then
            export JAVA_HOME=$home
            return
        fi
    done
    echo "Fieldforge needs a JDK 25, and found none in JAVA_HOME, PATH or the usual folders." >&2
    echo "Install one (https://adoptium.net, or 'sdk install java 25-tem') and set JAVA_HOME to it." >&2
    exit 2
}

find_jdk_25
