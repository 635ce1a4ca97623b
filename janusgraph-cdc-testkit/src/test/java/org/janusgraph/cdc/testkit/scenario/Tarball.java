package org.janusgraph.cdc.testkit.scenario;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;

/** The distribution, as a user gets it. */
final class Tarball {
    private Tarball() {}

    static void unpackInto(Path home) throws IOException {
        try (DirectoryStream<Path> tarballs =
                Files.newDirectoryStream(Classpaths.distribution().getParent(), "*.tar.gz")) {
            String tarball = Iterables.getOnlyElement(tarballs).toString();
            ChildJvm.command(
                            List.of("tar", "-xzf", tarball, "--strip-components=1", "-C", home.toString()),
                            home.resolveSibling("tar.log"))
                    .run();
        }
    }
}
