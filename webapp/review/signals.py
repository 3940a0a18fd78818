from django.dispatch import Signal

# recordings. A receiver returns, as fields of the preview, what it would lose with them. Nothing is changed.
previewing_deletion = Signal()
