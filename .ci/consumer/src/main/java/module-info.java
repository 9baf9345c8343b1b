module consumer {
    requires io.fieldforge.kzg;
}
