package org.janusgraph.cdc.testkit.chaos;

import com.google.common.base.Stopwatch;
import org.janusgraph.cdc.testkit.stack.ScratchFolder;
import org.janusgraph.cdc.testkit.stack.Stack;

/** {@code bin/chaos [faults] [seed]}. Exits with 0 only if the index equals the graph and nothing was set aside. */
public final class ChaosMain {
    private ChaosMain() {}

    public static void main(String[] args) {
        int faults = args.length > 0 ? Integer.parseInt(args[0]) : 200;
        long seed = args.length > 1 ? Long.parseLong(args[1]) : System.currentTimeMillis();
        System.out.println("Seed " + seed);
        Stopwatch clock = Stopwatch.createStarted();
        Chaos.Result result;
        try (ScratchFolder folder = new ScratchFolder("janusgraph-cdc-chaos");
                Stack stack = Stack.start(folder.path());
                Chaos chaos = new Chaos(stack.newGraph("chaos"), seed)) {
            result = chaos.run(faults, System.out::println);
            if (!result.differences().isEmpty()) {
                folder.keep();
                System.out.println("The servers' data and logs stay in " + folder.path());
            }
        }
        System.out.println(result + " in " + clock);
        System.exit(result.differences().isEmpty() && result.deadLetters().isEmpty() ? 0 : 1);
    }
}
