/** {@code janusgraph-cdc capture}. The packages below are its pipeline: node, segment, read, kafka. */
package org.janusgraph.cdc.capture;
