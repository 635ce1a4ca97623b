/** What a graph stores beside its elements: its settings, its ids, and the workers' notes. */
package org.janusgraph.cdc.internal.graph;
