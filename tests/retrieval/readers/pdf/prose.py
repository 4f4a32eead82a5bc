"""Text for the pages that these tests draw."""

TIDES = (
    "The tide rises twice a day along the northern shore, and the fishermen plan their work around it. "
    "Few records of its height were kept before the harbour was built, so early trends remain uncertain."
)
GAUGES = (
    "We placed twelve gauges along the coast and read each of them every hour for three years. "
    "Storms destroyed two of the gauges during the second winter, and we left their readings out."
)
WINDS = (
    "Strong winds from the west raise the water by as much as a metre above the predicted level. "
    "This effect lasts for several days after the wind has dropped, which no current model explains."
)


def texts(paper):
    return [block.text for block in paper.blocks]
