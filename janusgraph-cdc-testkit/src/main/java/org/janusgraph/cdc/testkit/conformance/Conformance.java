package org.janusgraph.cdc.testkit.conformance;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.ScratchFolder;
import org.janusgraph.cdc.testkit.stack.Stack;

/** {@code bin/conformance [mode ...]}: whatever of {@link IndexSuite} passes on the stock jars must pass on ours. */
public final class Conformance {
    private static final String PASSED = "SUCCESSFUL";

    /** docs/guarantee.md gives the reason for each. */
    private static final Set<String> NEED_A_SYNCHRONOUS_WRITE = Set.of(
            "shouldUpdateIndexFieldsAfterIndexModification",
            "testUpdateSchemaChangeNameForPropertyKey",
            "testIndexReplay");

    private Conformance() {}

    public static void main(String[] args) {
        boolean conforms = true;
        try (ScratchFolder folder = new ScratchFolder("janusgraph-cdc-conformance");
                Stack stack = Stack.start(folder.path())) {
            // No worker runs: many of the tests damage the index on purpose, and expect it to stay damaged.
            stack.capture().kill();
            stack.kafka().kill();
            // The suite mostly waits, so the runs go side by side.
            ChildJvm stock = start(stack, "stock", Classpaths.stockJanusGraph(), Mode.CDC_OFF);
            List<Mode> modes = args.length == 0
                    ? List.of(Mode.values())
                    : Stream.of(args).map(Mode::valueOf).toList();
            Map<Mode, ChildJvm> patched =
                    Maps.toMap(modes, mode -> start(stack, mode.name(), Classpaths.current(), mode));
            Map<String, String> expected = results("stock", stock);
            for (Map.Entry<Mode, ChildJvm> run : patched.entrySet()) {
                Map<String, String> found = results(run.getKey().name(), run.getValue());
                Set<String> failed = new TreeSet<>(
                        Maps.filterValues(expected, PASSED::equals).keySet());
                failed.removeIf(test -> PASSED.equals(found.get(test))
                        || (run.getKey() == Mode.CDC_ONLY
                                && NEED_A_SYNCHRONOUS_WRITE.contains(StringUtils.substringBefore(test, "("))));
                if (!expected.containsValue(PASSED) || !failed.isEmpty()) {
                    System.out.println(run.getKey() + " fails " + failed + ", which stock passes. The logs stay in "
                            + folder.path());
                    folder.keep();
                    conforms = false;
                }
            }
        }
        System.exit(conforms ? 0 : 1);
    }

    private static ChildJvm start(Stack stack, String name, String classpath, Mode mode) {
        Path properties = stack.newGraph(name)
                .writeGraphProperties(
                        mode,
                        Map.of(
                                "storage.drop-on-clear",
                                false,
                                "index.search.elasticsearch.bulk-refresh",
                                "true",
                                "index.search.max-result-set-size",
                                3));
        return ChildJvm.java(
                        classpath, IndexSuite.class.getName(), stack.workDir().resolve(name + ".log"))
                .jvmOptions("-ea", "-Xmx1g", "-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=off")
                .args(properties.toString())
                .start();
    }

    private static Map<String, String> results(String name, ChildJvm run) {
        run.awaitExit(Duration.ofMinutes(45));
        Map<String, String> results = new TreeMap<>();
        run.output()
                .lines()
                .filter(line -> line.startsWith(IndexSuite.RESULT))
                .map(line -> line.split(" ", 3))
                .forEach(parts -> results.put(parts[2], parts[1]));
        Map<String, String> others = Maps.filterValues(results, status -> !status.equals(PASSED));
        System.out.printf(
                "%s: %d of %d passed. Others: %s%n", name, results.size() - others.size(), results.size(), others);
        return results;
    }
}
