package io.fieldforge.internal.compiler.target.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.codegen.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AppendedSourceTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "void f() { @ F tile[64]; }",
                "void f() { @ uint a[2 * N], b; volatile @ int c; }",
                "void f(LOCAL F* u, LOCAL F v[4]) { @ F /* * */ w[sizeof(F*)]; LOCAL F* x = (LOCAL F*)w, *y; }",
                "void f() { LOCAL F (*rows)[8]; LOCAL F* several[4]; } // LOCAL F z;",
                "LOCAL F* pick(LOCAL F* a, uint i) { puts(\"LOCAL x;\"); }",
                "#define TILE(name) \\\n  @ F name[64]\n",
                "#ifdef LOCAL\n#endif\n"
            })
    void onlyAVariableIsSharedInCuda(String marked) {
        String source = marked.replace("@", "LOCAL");
        assertEquals(marked.replace("@", "LOCAL_VARIABLE"), AppendedSource.adapt("a.cl", source, Target.CUDA));
        assertEquals(source, AppendedSource.adapt("a.cl", source, Target.OPENCL));
    }

    @Test
    void aMacroForLocalIsJudgedWhereItIsUsed() {
        String source =
                "#define SHARED LOCAL\n#define CELL LOCAL uint\nvoid f() { @SHARED F a[4]; SHARED F* p; @CELL n; CELL* q; }";
        assertEquals(
                source.replace("@", "LOCAL_VARIABLE "),
                AppendedSource.adapt("a.cl", source.replace("@", ""), Target.CUDA));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\nLOCAL uint a[4], *p;", "\ntypedef LOCAL F tile[4];"})
    void whatCudaCannotSayIsRefusedByName(String source) {
        String message = assertThrows(
                        InvalidInputException.class, () -> AppendedSource.adapt("a.cl", source, Target.CUDA))
                .getMessage();
        assertTrue(message.startsWith("a.cl:2: ") && message.contains("LOCAL_VARIABLE"), message);
    }

    @Test
    void wordsThatDeviceImpliesAreDropped() {
        assertEquals(
                " DEVICE  int f(); inline int g();",
                AppendedSource.adapt("a.cl", "static DEVICE inline int f(); inline int g();", Target.CUDA));
    }
}
