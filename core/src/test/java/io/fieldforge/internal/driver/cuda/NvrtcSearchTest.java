package io.fieldforge.internal.driver.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.DeviceException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.codegen.Target;
import io.fieldforge.testing.Machine;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NvrtcSearchTest {
    @Test
    void anExplicitHomeComesBeforeTheLibraryPath() {
        List<String> files = NvrtcSearch.files(Map.of("CUDA_HOME", "/a", "CUDA_PATH", "/b"));
        List<Integer> places = Stream.of(
                        "/a/lib64/libnvrtc.so.13",
                        "/a/lib/libnvrtc.so.12",
                        "/b/lib/libnvrtc.so.13",
                        "libnvrtc.so.13",
                        "/usr/local/cuda/lib64/libnvrtc.so.13")
                .map(files::indexOf)
                .toList();
        assertEquals(0, places.getFirst());
        assertEquals(places.stream().sorted().toList(), places);
    }

    @Test
    void codeForAnEarlierGpuOfTheFamilyWillDo() {
        int[] supported = {70, 75, 80, 86, 90};
        assertEquals(OptionalInt.of(86), NvrtcSearch.target(supported, 89));
        assertEquals(OptionalInt.empty(), NvrtcSearch.target(supported, 120));
    }

    /** FIELDFORGE_TEST_NVRTC is a folder with NVRTC 12.0 in 12/lib and 13.0 in 13/lib. They need no GPU. */
    @Test
    void theCompilerSuitsTheCardAndTheDriver() {
        String folder = System.getenv("FIELDFORGE_TEST_NVRTC");
        Machine.require(folder != null, "two versions of NVRTC");
        List<String> old = List.of(folder + "/12/lib/libnvrtc.so.12");
        List<String> both = List.of(folder + "/13/lib/libnvrtc.so.13", old.getFirst());
        assertEquals(
                "13.0", NvrtcSearch.find(both.reversed(), 120, 13).compiler().version());
        assertEquals("13.0", NvrtcSearch.find(both, 90, 13).compiler().version());
        assertEquals("12.0", NvrtcSearch.find(both, 90, 12).compiler().version());
        assertTrue(assertThrows(DeviceException.class, () -> NvrtcSearch.find(old, 120, 13))
                .getMessage()
                .contains("12.0 cannot compile for sm_120"));

        String source = new SourceBuilder()
                .addField("F", Bn254.FR)
                .append(
                        "DEVICE inline F g(F a) { return a; } KERNEL void k(GLOBAL F* x) { LOCAL F t[2]; t[0] = *x; *x = g(t[1]); }")
                .build(Target.CUDA, LimbWidth.BITS_32);
        for (int architecture : new int[] {70, 120}) {
            Nvrtc.Choice choice = NvrtcSearch.find(both, architecture, 13);
            byte[] packed =
                    choice.compiler().compile(source, List.of("--gpu-architecture=sm_" + choice.architecture()));
            assertEquals(Map.of("k", 1), Cubin.unpack(packed).parameterCounts());
        }
    }
}
