/** What {@code MixedIndexUpdateApplier} returns. */
package org.janusgraph.cdc.apply;
