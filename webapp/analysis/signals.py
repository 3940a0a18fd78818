"""What happens to results. A receiver that fails undoes the sender's work."""

from django.dispatch import Signal

flags_raised = Signal()  # recording, flags that are new or stronger; in the transaction that stores them
replacing_analysis = Signal()  # analysis, the old one; in the transaction that replaces it, before any new flag
overview_due = Signal()  # claim, recording, seconds (its summaries); outside any transaction
