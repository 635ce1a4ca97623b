package org.janusgraph.cdc.testkit.stack;

import java.nio.file.Path;
import java.util.List;

/** The distribution's command line, as an operator calls it. */
public final class Commands {
    private Commands() {}

    public static ChildJvm.Builder janusgraphCdc(Path log, String... args) {
        return ChildJvm.command(
                        List.of(Classpaths.distribution()
                                .resolve("bin/janusgraph-cdc")
                                .toString()),
                        log)
                .args(args)
                // Resume files go with the stack instead of into the user's home.
                .environment("JANUSGRAPH_CDC_STATE", log.resolveSibling("state").toString());
    }
}
