package org.janusgraph.cdc.cli;

import org.janusgraph.cdc.inspect.Doctor;
import org.janusgraph.cdc.inspect.Finding;
import picocli.CommandLine.Command;

@Command(name = "doctor", description = "Checks every link from the graph to the index. Exits with 1 on a problem.")
final class DoctorCommand extends WorkerFile {
    private int exitCode = JanusGraphCdc.FINE;

    @Override
    public Integer call() {
        Doctor.examine(properties, (link, finding) -> {
            String fix = finding.fix() == null ? "" : "\n" + " ".repeat(16) + "Fix: " + finding.fix();
            System.out.printf(
                    "%-4s  %-9s %s%s%n", finding.state(), link, JanusGraphCdc.printable(finding.detail()), fix);
            if (finding.state() == Finding.State.FAIL) {
                exitCode = JanusGraphCdc.FOUND_PROBLEM;
            }
        });
        return exitCode;
    }
}
