package org.janusgraph.cdc.cli;

import java.io.PrintWriter;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.core.JanusGraph;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The command line: {@code janusgraph-cdc <command> <properties file>}. */
@Command(
        name = "janusgraph-cdc",
        description = "Keeps JanusGraph's mixed indexes equal to the graph.",
        subcommands = {
            RunCommand.class,
            ScanCommand.Verify.class,
            ScanCommand.Repair.class,
            ScanCommand.Backfill.class,
            DeadLettersCommand.class,
            DoctorCommand.class,
            StatusCommand.class,
            FeedCommand.class,
            JanusGraphCdc.Capture.class
        },
        mixinStandardHelpOptions = true,
        versionProvider = JanusGraphCdc.Version.class,
        scope = ScopeType.INHERIT,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:Fine.", "1:Found a problem.", "2:Could not do its job."})
public final class JanusGraphCdc {
    static final int FINE = 0;
    static final int FOUND_PROBLEM = 1;
    static final int FAILED = 2;

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "janusgraph-cdc " + JanusGraphCdc.class.getPackage().getImplementationVersion() + " for JanusGraph "
                        + JanusGraph.version()
            };
        }
    }

    /** Only here to be listed. The launcher script starts it, on a classpath of its own. */
    @Command(name = "capture", description = "Sends one Cassandra node's changes to Kafka until it is told to stop.")
    static final class Capture implements Runnable {
        @Override
        public void run() {
            throw new CdcConfigurationException("Start capture with bin/janusgraph-cdc capture <capture.properties>.");
        }
    }

    private JanusGraphCdc() {}

    public static void main(String[] args) {
        // Gremlin puts Groovy on the classpath, and picocli would spend half a second starting it.
        System.setProperty("picocli.disable.closures", "true");
        System.exit(new CommandLine(new JanusGraphCdc())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, command.getErr()))
                .execute(args));
    }

    /** A reason can quote a property value, which must not steer the terminal. */
    static String printable(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }

    private static int report(Exception failure, PrintWriter err) {
        if (failure instanceof OutageException outage) {
            err.println("janusgraph-cdc: " + outage.server() + " is unavailable: " + outage.getMessage());
        } else if (failure instanceof CdcConfigurationException
                || failure instanceof UnusableIndexException
                || failure instanceof UnreadableException) {
            err.println("janusgraph-cdc: " + failure.getMessage());
        } else {
            failure.printStackTrace(err);
        }
        return FAILED;
    }
}
