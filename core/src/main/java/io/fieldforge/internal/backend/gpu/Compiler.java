package io.fieldforge.internal.backend.gpu;

import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.codegen.Target;
import io.fieldforge.internal.driver.GpuContext;
import io.fieldforge.spi.DiskCache;
import java.util.List;
import java.util.stream.Stream;

/** How source is printed and built for one device. */
public record Compiler(Target target, LimbWidth limbWidth, List<String> options, DiskCache cache) {
    String print(SourceBuilder source) {
        return source.build(target, limbWidth);
    }

    GpuContext.Build build(GpuContext context, String source, List<String> moreOptions) {
        return RunningCompilers.during(() -> context.build(
                source, Stream.concat(options.stream(), moreOptions.stream()).toList(), cache));
    }
}
