/** Short programs that the docs quote. */
module io.fieldforge.examples {
    requires io.fieldforge.kzg;
    requires static org.jspecify;
}
