"""An analysis in the forms that researchers take away: tables, a plot and an annotated video."""
