/** The index port, and the adapter for any back end that JanusGraph has a provider for. */
package org.janusgraph.cdc.internal.index;
