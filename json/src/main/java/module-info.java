/** The one reader of JSON. It is no part of the public API. */
module io.fieldforge.json {
    requires transitive com.fasterxml.jackson.core;
    requires io.fieldforge.core;
    requires static com.fasterxml.jackson.databind;
    requires static org.jspecify;

    exports io.fieldforge.json to
            io.fieldforge.kzg,
            io.fieldforge.circom,
            io.fieldforge.witness,
            io.fieldforge.stark,
            io.fieldforge.formats;
}
