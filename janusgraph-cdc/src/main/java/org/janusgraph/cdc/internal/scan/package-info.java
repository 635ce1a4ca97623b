/** Verify, repair, backfill and the sweep: scans that find elements for the engine, in parts that can be shared and resumed. */
package org.janusgraph.cdc.internal.scan;
