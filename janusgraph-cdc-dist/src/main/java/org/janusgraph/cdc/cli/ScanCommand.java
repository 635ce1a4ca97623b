package org.janusgraph.cdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What verify, repair and backfill share. Progress goes to standard error, and the result to standard output. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ScanCommand implements Callable<Integer> {
    private static final Pattern SHARD = Pattern.compile("(\\d{1,6})/(\\d{1,6})");

    @Parameters(paramLabel = "<properties>", description = "The graph's settings, or a worker's.")
    private Path properties;

    @Option(names = "--index", paramLabel = "NAME", description = "Only this mixed index. May be repeated.")
    private List<String> indexes = new ArrayList<>();

    @Option(names = "--shard", paramLabel = "N/COUNT", description = "Only this part of the graph, such as 2/8.")
    private String shard = "1/1";

    @Option(names = "--rate", paramLabel = "N", description = "At most this many elements a second.")
    private double rate = Double.POSITIVE_INFINITY;

    @Option(
            names = "--settle",
            paramLabel = "SECONDS",
            description = "How long a difference must last to count as drift. Default: 3.")
    private int settleSeconds = 3;

    @Option(
            names = "--resume-file",
            paramLabel = "FILE",
            description = "Where to keep the progress. Default: in $JANUSGRAPH_CDC_STATE, or else ~/.janusgraph-cdc.")
    private @Nullable Path resumeFile;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    @Option(names = "--show-values", description = "Give whole reasons for failures, which can quote property values.")
    private boolean showValues;

    @Command(
            name = "verify",
            description = "Counts missing, stale and orphaned documents, and changes nothing. Exits with 1 on drift.")
    static final class Verify extends ScanCommand {
        @Option(names = "--sample", description = "Look at a few thousand elements and documents only.")
        private boolean sample;

        @Override
        Report run(MixedIndexRepair graph, ScanOptions options) {
            return graph.verify(options.sample(sample));
        }

        @Override
        boolean isFine(Report report) {
            return report.drift() == 0 && super.isFine(report);
        }

        @Override
        String verdict(Report report) {
            return sample
                    ? "Sample: " + report.summary()
                            + String.format(Locale.ROOT, ". That is about %.1f%% drift.", report.driftPercent())
                    : report.summary();
        }
    }

    @Command(
            name = "repair",
            description = "Fixes what verify finds, and enables new indexes. Exits with 1 if anything is left.")
    static final class Repair extends ScanCommand {
        @Option(
                names = "--allow-mass-delete",
                description =
                        "Delete even if most of an index's documents have no element, or some have ids that this graph never gave out.")
        private boolean allowMassDelete;

        @Override
        Report run(MixedIndexRepair graph, ScanOptions options) {
            return graph.repair(options.allowMassDelete(allowMassDelete));
        }
    }

    @Command(
            name = "backfill",
            description = "Writes every document, and enables new indexes. Exits with 1 if anything is left.")
    static final class Backfill extends ScanCommand {
        @Override
        Report run(MixedIndexRepair graph, ScanOptions options) {
            return graph.backfill(options);
        }
    }

    abstract Report run(MixedIndexRepair graph, ScanOptions options);

    boolean isFine(Report report) {
        return report.total(Report.Count.FAILED) == 0;
    }

    String verdict(Report report) {
        return report.summary();
    }

    @Override
    public Integer call() {
        Matcher part = SHARD.matcher(shard);
        if (!part.matches()) {
            throw new CdcConfigurationException(
                    "--shard takes a number and a count, such as 2/8, but is '" + shard + "'.");
        }
        ScanOptions options = new ScanOptions()
                .indexes(indexes)
                .shard(Integer.parseInt(part.group(1)), Integer.parseInt(part.group(2)))
                .rate(rate)
                .settleTime(Duration.ofSeconds(settleSeconds))
                .resumeFile(resumeFile != null ? resumeFile : defaultResumeFile())
                .progress(System.err::println);
        try (MixedIndexRepair graph = MixedIndexRepair.open(properties)) {
            Report whole = run(graph, options);
            Report report = showValues ? whole : whole.withoutValues();
            System.out.println(json ? report.toJson().toPrettyString() : ReportTable.of(report) + verdict(report));
            if (whole.total(Report.Count.WRITTEN) > 0) {
                DeadLettersCommand.resolveWritten(properties);
            }
            return isFine(report) ? JanusGraphCdc.FINE : JanusGraphCdc.FOUND_PROBLEM;
        }
    }

    /** One per command line, so that shards and graphs on one host keep apart. */
    private Path defaultResumeFile() {
        String job =
                List.of(properties.toAbsolutePath().normalize(), indexes, shard).toString();
        String name = getClass().getSimpleName().toLowerCase(Locale.ROOT) + "-"
                + Hashing.farmHashFingerprint64().hashString(job, UTF_8) + ".json";
        String folder = System.getenv("JANUSGRAPH_CDC_STATE");
        return folder != null
                ? Path.of(folder, name)
                : Path.of(System.getProperty("user.home"), ".janusgraph-cdc", name);
    }
}
