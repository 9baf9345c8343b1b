/** Users' files: vectors as text, blobs, cells, AIRs, traces, tensors and Merkle openings. */
module io.fieldforge.formats {
    requires transitive io.fieldforge.kzg;
    requires transitive io.fieldforge.stark;
    requires transitive io.fieldforge.tensor;
    requires transitive com.fasterxml.jackson.databind;
    requires io.fieldforge.json;
    requires static org.jspecify;

    exports io.fieldforge.formats;
}
