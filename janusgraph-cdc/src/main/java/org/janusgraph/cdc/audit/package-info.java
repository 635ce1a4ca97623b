/** The options and the result of verify, repair and backfill. */
package org.janusgraph.cdc.audit;
