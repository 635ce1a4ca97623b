package org.janusgraph.cdc.internal.feed;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.settings.Setting;
import org.janusgraph.cdc.common.settings.Typos;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.schema.SchemaNames;
import org.janusgraph.graphdb.internal.JanusGraphSchemaCategory;

/** Which labels and keys may appear. It goes by id, so a rename lets no secret out. */
final class FeedFilter {
    /** Stands for the label of a vertex that was given none. */
    static final long DEFAULT_LABEL = -1;

    private final Set<Long> labels;
    private final Set<Long> keys;
    private final Set<Long> excluded;

    /** @throws CdcConfigurationException for a name that is not in the schema */
    FeedFilter(WorkerSettings settings, SchemaNames names) {
        Map<String, Long> allKeys = names.all(JanusGraphSchemaCategory.PROPERTYKEY);
        SetMultimap<String, Long> allLabels = HashMultimap.create();
        allLabels.put(Vertex.DEFAULT_LABEL, DEFAULT_LABEL);
        names.all(JanusGraphSchemaCategory.VERTEXLABEL).forEach(allLabels::put);
        names.all(JanusGraphSchemaCategory.EDGELABEL).forEach(allLabels::put);
        labels = resolve(settings, WorkerSettings.FEED_LABELS, allLabels);
        keys = resolve(settings, WorkerSettings.FEED_KEYS, Multimaps.forMap(allKeys));
        excluded = resolve(settings, WorkerSettings.FEED_EXCLUDE_KEYS, Multimaps.forMap(allKeys));
    }

    private static Set<Long> resolve(WorkerSettings settings, Setting setting, SetMultimap<String, Long> known) {
        Set<Long> ids = new HashSet<>();
        for (String name : settings.has(setting) ? settings.list(setting) : List.<String>of()) {
            if (!known.containsKey(name)) {
                String hint = known.isEmpty() ? "" : " Did you mean " + Typos.nearest(name, known.keySet()) + "?";
                throw new CdcConfigurationException(
                        setting.key() + " names '" + name + "', which is not in the graph's schema." + hint);
            }
            ids.addAll(known.get(name));
        }
        return ids;
    }

    boolean narrowsLabels() {
        return !labels.isEmpty();
    }

    boolean passesLabel(long id) {
        return labels.isEmpty() || labels.contains(id);
    }

    boolean passesKey(long id) {
        return !isSecret(id) && (keys.isEmpty() || keys.contains(id));
    }

    boolean isSecret(long id) {
        return excluded.contains(id);
    }
}
