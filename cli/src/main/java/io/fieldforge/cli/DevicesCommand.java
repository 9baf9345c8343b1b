package io.fieldforge.cli;

import io.fieldforge.command.Destination;
import io.fieldforge.compute.Device;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "devices", description = "List each device, and why any is unusable.")
final class DevicesCommand extends Subcommand {
    @Mixin
    private Destination destination;

    @Override
    public void run() {
        root().requireNamedDevice();
        destination.deliverText(Device.list().stream().map(DevicesCommand::line).collect(Collectors.joining()));
    }

    private static String line(Device device) {
        String memory = device.memoryBytes() == 0 ? "" : ", " + (device.memoryBytes() >> 20) + " MiB";
        String note =
                device.kind() == Device.Kind.OPENCL && !device.isGpu() ? " (not a GPU: used only when named)" : "";
        String description = device.problem()
                .map(problem -> (device.memoryBytes() == 0 ? "" : device.name() + ", ") + "unusable: " + problem)
                .orElse(device.name()
                        + memory
                        + note
                        + (device.kind() == Device.Kind.CPU ? "; arithmetic: " + Device.hostArithmetic() : ""));
        return "%-9s %s".formatted(device.id(), description) + "\n";
    }
}
