/** Verify, repair and backfill: sources of elements that come from scanning instead of from events. */
package org.janusgraph.cdc.audit;
