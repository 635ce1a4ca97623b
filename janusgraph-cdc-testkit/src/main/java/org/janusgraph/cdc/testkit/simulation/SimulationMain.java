package org.janusgraph.cdc.testkit.simulation;

import com.google.common.base.Stopwatch;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import org.apache.commons.lang3.StringUtils;

/** {@code bin/simulate COUNT [FIRST]} runs that many seeds on all cores. {@code --seed N} tells the story of one. */
public final class SimulationMain {
    private static final int SEEDS_PER_LINE = 2_000;

    private SimulationMain() {}

    public static void main(String[] args) {
        boolean replay = args.length == 2 && args[0].equals("--seed");
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
        System.setProperty("org.slf4j.simpleLogger.log.org.janusgraph.cdc", replay ? "info" : "off");
        if (replay) {
            System.out.println("Trace: " + Simulation.run(Long.parseLong(args[1]), System.out::println));
            return;
        }
        long count = args.length > 0 ? Long.parseLong(args[0]) : SEEDS_PER_LINE;
        long first = args.length > 1 ? Long.parseLong(args[1]) : 0;
        LongAdder failed = new LongAdder();
        LongAdder traces = new LongAdder();
        Stopwatch clock = Stopwatch.createStarted();
        for (long done = 0; done < count; done += SEEDS_PER_LINE) {
            long upTo = Math.min(count, done + SEEDS_PER_LINE);
            LongStream.range(first + done, first + upTo).parallel().forEach(seed -> {
                try {
                    traces.add(Simulation.run(seed, line -> {}));
                } catch (AssertionError e) {
                    failed.increment();
                    System.out.println(StringUtils.abbreviateMiddle(e.getMessage(), " ... ", 400));
                }
            });
            System.out.printf(
                    "%,d seeds, %,d failed, %d s, trace %x%n",
                    upTo, failed.sum(), clock.elapsed().toSeconds(), traces.sum());
        }
        System.exit(failed.sum() == 0 ? 0 : 1);
    }
}
