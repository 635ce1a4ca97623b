package org.janusgraph.cdc.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.janusgraph.cdc.CdcIndexUpdateWorkerMain;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Runs the worker until it is told to stop.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunCommand implements Callable<Integer> {
    @Parameters(paramLabel = "<cdc.properties>", description = "The worker's settings.")
    private Path properties;

    @Override
    public Integer call() {
        return CdcIndexUpdateWorkerMain.run(properties);
    }
}
