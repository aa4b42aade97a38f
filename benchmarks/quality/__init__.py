"""How right GiGA's answers are: false modules, planted sets, real studies, the paper."""
