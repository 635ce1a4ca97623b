package org.janusgraph.cdc.internal.storage.cql;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Map;
import org.janusgraph.cdc.internal.config.SizeLimit;
import org.janusgraph.diskstorage.configuration.BasicConfiguration;
import org.janusgraph.diskstorage.configuration.ConfigElement;
import org.janusgraph.diskstorage.configuration.ConfigOption;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.configuration.MergedConfiguration;
import org.janusgraph.diskstorage.configuration.ReadConfiguration;
import org.janusgraph.diskstorage.configuration.backend.CommonsConfiguration;
import org.janusgraph.diskstorage.cql.CQLConfigOptions;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** Where a process that reads the graph without opening it needs other settings than a writer does. */
public final class DaemonSettings {
    private DaemonSettings() {}

    /** Opening reads the stored settings. That must not need a data centre which the graph's commits do without. */
    public static ReadConfiguration withLocalQuorum(ReadConfiguration file) {
        return Quorum.isLocal(parsed(file))
                ? new Unlisted(file, CQLConfigOptions.ONLY_USE_LOCAL_CONSISTENCY_FOR_SYSTEM_OPERATIONS, true)
                : file;
    }

    /** The driver drops an overlong reply unread only in version 4 of the protocol. */
    public static Configuration withReplyLimit(Configuration settings) {
        if (settings.get(CQLConfigOptions.PROTOCOL_VERSION) != 0) {
            return settings;
        }
        Config driver = ConfigFactory.parseMap(Map.of("version", "V4", "max-frame-length", SizeLimit.REPLY_BYTES))
                .atPath("datastax-java-driver.advanced.protocol");
        if (settings.has(CQLConfigOptions.STRING_CONFIGURATION)) {
            driver = ConfigFactory.parseString(settings.get(CQLConfigOptions.STRING_CONFIGURATION))
                    .withFallback(driver);
        }
        ReadConfiguration limit = new Unlisted(
                new CommonsConfiguration(),
                CQLConfigOptions.STRING_CONFIGURATION,
                driver.root().render());
        return new MergedConfiguration(parsed(limit), settings);
    }

    public static Configuration parsed(ReadConfiguration file) {
        return new BasicConfiguration(GraphDatabaseConfiguration.ROOT_NS, file, BasicConfiguration.Restriction.NONE);
    }

    /** One more setting. A new graph stores the settings that its file lists, so this one is left off the list. */
    private static final class Unlisted implements ReadConfiguration {
        private final ReadConfiguration rest;
        private final String key;
        private final Object value;

        Unlisted(ReadConfiguration rest, ConfigOption<?> option, Object value) {
            this.rest = rest;
            this.key = ConfigElement.getPath(option);
            this.value = value;
        }

        @Override
        public <O> O get(String wanted, Class<O> type) {
            return wanted.equals(key) ? type.cast(value) : rest.get(wanted, type);
        }

        @Override
        public Iterable<String> getKeys(String prefix) {
            return rest.getKeys(prefix);
        }

        @Override
        public void close() {
            rest.close();
        }
    }
}
