package io.fieldforge.spark.command;

import io.fieldforge.command.RootCommand;
import io.fieldforge.command.Streams;
import io.fieldforge.spark.internal.Settings;
import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The root command, and its session of Spark. */
@Command(
        name = "fieldforge-spark",
        description =
                "Fieldforge's jobs on Apache Spark. A name may be a folder, or a URL of Hadoop's; one that ends in .parquet is Parquet.",
        footer =
                "%nExit status: 0 done, 1 a proof or comparison failed, 2 bad input in the job or in any row, 3 the job failed.",
        subcommands = {
            MsmCommand.class,
            NttCommand.class,
            KzgCommand.class,
            ProofCommands.Groth16.class,
            ProofCommands.Plonk.class
        })
public final class Main extends RootCommand {
    @Option(
            names = "--master",
            paramLabel = "URL",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Spark's master. The default is that of spark-submit, else all cores of this machine.")
    private @Nullable String master;

    @Option(
            names = "--conf",
            paramLabel = "KEY=VALUE",
            scope = CommandLine.ScopeType.INHERIT,
            description = "A setting of Spark.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = "--device",
            paramLabel = "DEVICE",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The device of tasks that Spark gives no GPU; cpu by default.")
    private @Nullable String device;

    @Option(
            names = "--memory-budget",
            paramLabel = "MIB",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The most device memory for each executor, in MiB.")
    private @Nullable Integer budgetMebibytes;

    private @Nullable JavaSparkContext context;

    private Main(Streams streams) {
        super(streams);
    }

    public static void main(String[] arguments) {
        runProcess(streams -> run(streams, arguments));
    }

    static int run(Streams streams, String... arguments) {
        Main main = new Main(streams);
        try {
            return main.commandLine(List.of()).execute(arguments);
        } finally {
            if (main.context != null) {
                main.context.close();
            }
        }
    }

    /** Spark starts on first need, so that a mistake in the options is told at once. */
    JavaSparkContext context() {
        if (context == null) {
            context = new JavaSparkContext(configuration());
        }
        return context;
    }

    SparkSession session() {
        return SparkSession.builder().config(context().getConf()).getOrCreate();
    }

    private SparkConf configuration() {
        SparkConf conf = new SparkConf();
        settings.forEach(conf::set);
        Optional.ofNullable(master).ifPresent(conf::setMaster);
        Optional.ofNullable(device).ifPresent(name -> conf.set(Settings.DEVICE, name));
        Optional.ofNullable(budgetMebibytes).ifPresent(size -> conf.set(Settings.MEMORY_BUDGET, size + "m"));
        conf.setIfMissing("spark.master", "local[*]").setIfMissing("spark.app.name", "fieldforge");
        if (conf.get("spark.master").matches("local(\\[.*)?")) {
            conf.setIfMissing(
                            "spark.driver.host",
                            InetAddress.getLoopbackAddress().getHostAddress())
                    .setIfMissing("spark.ui.enabled", "false");
        } else {
            conf.setIfMissing("spark.jars", String.join(",", JavaSparkContext.jarOfClass(Main.class)));
        }
        // Field elements do not compress, and Parquet would read 4,096 large rows at a time.
        return conf.setIfMissing("spark.shuffle.compress", "false")
                .setIfMissing("spark.sql.parquet.enableVectorizedReader", "false")
                .setIfMissing(
                        "spark.ui.showConsoleProgress", String.valueOf(streams().terminal()));
    }
}
