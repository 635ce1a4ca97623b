package org.janusgraph.cdc.cli;

import org.janusgraph.cdc.CdcFeed;
import picocli.CommandLine.Command;

@Command(
        name = "feed",
        description = "Writes the graph's changes as JSON lines, to a topic or a file, until it is told to stop.")
final class FeedCommand extends WorkerFile {
    @Override
    public Integer call() {
        return CdcFeed.run(properties);
    }
}
