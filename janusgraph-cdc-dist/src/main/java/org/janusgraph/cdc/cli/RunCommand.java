package org.janusgraph.cdc.cli;

import org.janusgraph.cdc.CdcIndexUpdateWorkerMain;
import picocli.CommandLine.Command;

@Command(name = "run", description = "Runs the worker until it is told to stop.")
final class RunCommand extends WorkerFile {
    @Override
    public Integer call() {
        return CdcIndexUpdateWorkerMain.run(properties);
    }
}
