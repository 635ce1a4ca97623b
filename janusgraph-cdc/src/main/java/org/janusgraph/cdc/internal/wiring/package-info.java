/** The one place that puts the parts together, and picks the adapters. */
package org.janusgraph.cdc.internal.wiring;
