"""What happens to results. A receiver that fails undoes the sender's work."""

from django.dispatch import Signal

flags_raised = Signal()  # recording, those of its flags that are new or stronger; in each transaction that stores any
flags_ended = Signal()  # recording, whose analysis has ended, and with it every flag that was ongoing
flag_judged = Signal()  # flag; in the transaction that gives or undoes a verdict
replacing_analysis = Signal()  # analysis, the old one; in the transaction that replaces it, before any new flag
overview_due = Signal()  # claim, recording, seconds (its summaries); outside any transaction
