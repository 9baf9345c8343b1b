# Sourced by ./fieldforge and ./fieldforge-spark.
# Usage: build_if_stale MODULE GOAL... builds the module unless its last build is newer than every source.
build_if_stale() {
    local module=$1 stamp=$root/$1/target/command.built
    shift
    if [ ! -e "$stamp" ] || [ -n "$(find "$root"/pom.xml "$root"/*/pom.xml "$root"/{*,checks/*}/src/main "$root"/cli/src/dist -newer "$stamp" -print -quit)" ]; then
        echo "Building Fieldforge..." >&2
        rm -rf "$root/$module"/target/{fieldforge,dependency}
        # Status 1 would mean a failed proof.
        "$root/build" --quiet "$@" -Dquick -Dmaven.test.skip --projects "$module" --also-make >&2 </dev/null || exit 3
        touch "$stamp"
    fi
}
