package org.janusgraph.cdc.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Parameters;

/** The argument that most commands share. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
abstract class WorkerFile implements Callable<Integer> {
    @Parameters(paramLabel = "<cdc.properties>", description = "The worker's settings.")
    Path properties;
}
