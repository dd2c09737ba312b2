"""Pictures of boards, pieces, hands and rooms. Colours are BGR from 0 to 1; lengths are board millimetres."""
