/** The graph's storage, below JanusGraph's transactions and caches. */
package org.janusgraph.cdc.graph;
