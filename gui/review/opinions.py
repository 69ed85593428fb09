"""Each reviewer's verdict and note, over a pair that several have judged."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from twinsight.core.model.reviewers import Agreement, Opinions
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import column, label, plain_tip, row

# More of a long note is in the tooltip.
NOTE_LENGTH = 240


class OpinionsBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.state, self.text = label(role="strong"), label(wrap=True)
        self.state.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout := row(self.state, column(self.text), gap=2 * GAP, margin=GAP))
        layout.setStretch(1, 1)
        self.hide()

    def show_opinions(self, opinions: Opinions) -> None:
        self.setVisible(opinions.agreement is not Agreement.ALONE)
        self.state.setText(opinions.agreement.capitalize())
        lines = [" ".join(Opinions((one,)).describe().split()) for one in opinions.given]
        self.text.setText("\n".join(x if len(x) <= NOTE_LENGTH else f"{x[:NOTE_LENGTH]}…" for x in lines))
        self.text.setToolTip(plain_tip("\n".join(lines)))
