"""What every spelling is rewritten into: ASCII, Greek letters, and one sign for each operator."""

JOINT = "\u200b"
"""Ends a name without counting as a space, so `a\\tan x` is not `atan x`."""
BREAK = "\x01"
"""Parts words from mathematics, where a delimiter or a quotation mark stood."""

_SAME = {
    "-": "−–—‐‑‒―➖",
    "*": "×∗✕✖⨯⨉⋆⁎",
    "·": "⋅∙•・",
    "/": "÷∕⁄⧸",
    "'": "′’‘ʹʼ",
    "|": "∣│ǀ",
    "||": "‖∥",
    "<=": "≤⩽≦",
    ">=": "≥⩾≧",
    "!=": "≠",
    "≈": "≃≅∼",
    "=": "≡≔≕≜≝",
    "=>": "⇒⟹⇔⟺∴∵⇨↔⟷⇐⟸∀∃",
    "->": "→⟶➔➜",
    "⊙": "∘◦",
    "^": "ˆ",
    "+": "†",
    "ε": "ɛƐ∊",
    "∑": "Ʃ⅀",
    "α": "ɑ⍺",
    "β": "ßꞵ",
    "T": "⊤",
    "l": "ℓ",
    "Δ": "∆",
    "∇": "▽",
    "√[4]": "∜",
    "⟨": "〈",
    "⟩": "〉",
    "(": "【〔",
    ")": "】〕⌋⌉",
    ". ": "。।۔።։！",
    ",": "、،",
    ";": "؛",
    "?": "؟¿¡",
    BREAK: "“”„«»「」『』《》",
    "≻": "⪰≺⪯≽≼",
    "⊥": "⫫",
    "...": "⋯",
    "floor(": "⌊",
    "ceil(": "⌈",
    " ": "~$`∎□■✓✔✅▒├┤\t",
}
CHARACTERS = str.maketrans({old: new for new, olds in _SAME.items() for old in olds})
