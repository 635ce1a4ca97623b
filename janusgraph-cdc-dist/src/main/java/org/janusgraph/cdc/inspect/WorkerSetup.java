package org.janusgraph.cdc.inspect;

import java.nio.file.Path;
import org.janusgraph.cdc.CdcWorkerConfiguration;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.settings.PropertiesFile;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.deadletter.DeadLetters;
import org.janusgraph.cdc.internal.source.RecordDecoder;
import org.janusgraph.cdc.internal.wiring.KafkaKit;

/** A worker's file, as the commands need it. */
public record WorkerSetup(CdcWorkerConfiguration configuration, WorkerSettings settings) {
    /** @throws CdcConfigurationException naming the first thing that is wrong */
    public static WorkerSetup load(Path file) {
        return new WorkerSetup(CdcWorkerConfiguration.load(file), KafkaKit.checkedSettings(PropertiesFile.read(file)));
    }

    public Path graphConfig() {
        return configuration.graphConfig();
    }

    public RecordDecoder decoder() {
        return configuration.decoder()::decode;
    }

    public DeadLetters openDeadLetters() {
        return KafkaKit.deadLettersOf(settings);
    }
}
