/** {@code janusgraph-cdc capture}. The packages below are its pipeline: node, segment, publish, read. */
package org.janusgraph.cdc.capture;
