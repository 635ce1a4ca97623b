package org.janusgraph.cdc.capture;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.janusgraph.cdc.capture.node.CaptureSettings;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** It exits with 0 when it was told to stop, and with 2 when it cannot do its job. */
@Command(
        name = "janusgraph-cdc capture",
        description = "Sends one Cassandra node's changes to Kafka until it is told to stop.",
        mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class CaptureMain implements Callable<Integer> {
    private static final int FAILED = 2;

    @Parameters(paramLabel = "<capture.properties>", description = "Debezium's settings.")
    private Path properties;

    public static void main(String[] args) {
        CommandLine command = new CommandLine(new CaptureMain()).setExpandAtFiles(false);
        command.getCommandSpec()
                .version("janusgraph-cdc " + CaptureMain.class.getPackage().getImplementationVersion()
                        + " with Debezium " + io.debezium.connector.cassandra.Module.version());
        System.exit(command.execute(args));
    }

    @Override
    public Integer call() {
        // Left to itself the JVM reports a signal as a failure, and supervisors believe it.
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(0)));
        try {
            new Capture(new CaptureSettings(properties)).run();
        } catch (Throwable e) {
            die(e);
        }
        return FAILED;
    }

    static void die(Throwable cause) {
        if (cause instanceof CdcConfigurationException) {
            System.err.println("janusgraph-cdc: " + cause.getMessage());
        } else {
            LoggerFactory.getLogger(CaptureMain.class).error("Capture died", cause);
        }
        Runtime.getRuntime().halt(FAILED);
    }
}
