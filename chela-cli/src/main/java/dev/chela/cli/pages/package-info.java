/** The inspector and the Settings page. Their files are this package's resources. */
@NullMarked
package dev.chela.cli.pages;

import org.jspecify.annotations.NullMarked;
