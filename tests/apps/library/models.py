from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=60)

    class Meta:
        abstract = True
        ordering = ("name",)

    def __str__(self):
        return self.name


class Author(Named):
    pass


class Genre(Named):
    pass


class Book(models.Model):
    title = models.CharField(max_length=30)
    summary = models.TextField(blank=True)
    published = models.DateField(null=True, blank=True)
    price = models.DecimalField(max_digits=6, decimal_places=2, default=0)
    binding = models.CharField(
        max_length=1, choices=[("p", "Paperback"), ("h", "Hardback")], default="p"
    )
    author = models.ForeignKey(Author, models.PROTECT)
    editors = models.ManyToManyField(Author, blank=True, related_name="edited")
    genres = models.ManyToManyField(Genre, blank=True)
    cover = models.FileField(blank=True)
    in_stock = models.BooleanField(default=False)

    def __str__(self):
        return self.title


class Chapter(models.Model):
    book = models.ForeignKey(Book, models.CASCADE)
    heading = models.CharField(max_length=60)

    def __str__(self):
        return self.heading
